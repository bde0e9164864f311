/** An auditor's marks, each with its tone and its word. @type {Record<string, [string, string, string]>} */
export const TICKS = {
  ties: ["verified", "✓", "ties"],
  differs: ["alert", "✕", "differs"],
  unsupported: ["pending", "?", "unsupported"],
  agrees: ["verified", "✓", "agrees"],
  rounding: ["pending", "≈", "rounding"],
};

