"""Laying a scan over its original: homography, patches, warp, folds and lighting."""
