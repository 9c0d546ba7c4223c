"""A league's public site, built from the report's templates."""
