"""What may run: tools, grants, approvals and the budget."""
