"""What only the two papers need: their rankers, baselines and literal settings."""
