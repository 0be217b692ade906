"""What people may enter in an evening, and what they are asked about first."""
