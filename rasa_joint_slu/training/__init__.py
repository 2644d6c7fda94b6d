"""Everything that only training needs. Serving imports none of it."""
