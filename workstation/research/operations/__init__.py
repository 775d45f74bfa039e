"""The few general operations that a plan is made of."""
