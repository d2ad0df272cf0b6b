"""Clustering: HCPC, and the hclust and kmeans of base R."""
