"""What all ops share: registration, argument checks, `out=` and named results."""
