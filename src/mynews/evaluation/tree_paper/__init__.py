"""The experiments of Wang et al. (2006), section 6, on any click log."""
