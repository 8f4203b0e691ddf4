"""Playing games on seeded dice: many at once in the kernel, or one throw by throw."""
