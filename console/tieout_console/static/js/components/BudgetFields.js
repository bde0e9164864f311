import { meters } from "../format.js";
import { html } from "../html.js";

/** @param {{limits: Usage, onChange?: (event: Event) => void}} props */
export const BudgetFields = ({ limits, onChange }) => html`
  <div class="budget-fields" onChange=${onChange}>
    ${meters().map(([meter, name]) => html`
      <label key=${meter}>
        ${name}
        <input type="number" name=${meter} min="0" step=${meter === "cost" ? "any" : "1"} required defaultValue=${limits[meter]} />
      </label>`)}
  </div>`;
