"""The Google Reader API, which phone and desktop readers speak."""
