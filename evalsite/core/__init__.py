"""What every other part uses: errors, validation, tables, project scoping and bulk writes."""
