"""What the states after burn-in say of rules and sentences."""
