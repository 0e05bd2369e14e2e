"""A `Call`, and the rules that give its result's shape and dtype, a file for each family."""
