"""What browsers are told: snapshots of the application, and numbered events."""
