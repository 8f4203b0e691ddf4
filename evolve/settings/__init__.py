"""From the command line and Hydra's config to checked, frozen values."""
