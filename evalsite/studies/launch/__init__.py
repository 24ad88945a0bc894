"""From outputs and a design to a batch's items and packets."""
