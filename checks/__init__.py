"""What is wrong with a level."""
