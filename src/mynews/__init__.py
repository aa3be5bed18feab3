"""MyNews: a self-hosted, personalised news recommender."""
