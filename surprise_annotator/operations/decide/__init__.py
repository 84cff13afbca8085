"""What the lead decides once there are answers: exclusions, meetings, rounds, renaming and erasure."""
