"""The Google Reader API, which phone and desktop feed readers use to sync."""
