"""Reading the tables that users bring, and writing those that they take away."""
