# A playbook: fixed steps, which need no model. The site and its company are fictional.
title: Fetch the $year annual report
parameters:
  year: 2025
allow:
  - $sample_site
steps:
  - open: $sample_site
  - fill: textbox "User name"
    with: analyst
  - fill: textbox "Password"
    secret: sample-site
  - click: button "Sign in"
  - assertText: Reports for investors
  - download: link "Download"
    row: Annual report $year
  - ask: What was the gross margin in FY$year?
