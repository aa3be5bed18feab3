"""What the default ranker looks at. Each signal gives one number for each candidate."""
