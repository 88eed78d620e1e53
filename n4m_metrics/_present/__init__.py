"""Results as columns, reports and plots."""
