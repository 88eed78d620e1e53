"""Cluster scikit-learn's bundled digits with k-means, and compare the result with the truth."""

from sklearn.cluster import KMeans
from sklearn.datasets import load_digits

import n4m_metrics as nm

images, digits = load_digits(return_X_y=True)
comparison = nm.compare(digits, KMeans(10, n_init=10, random_state=0).fit_predict(images))
print(comparison)
print("95% interval for the ARI: {:.3f} to {:.3f}".format(*comparison.interval()))

print("\ndigit  size  best cluster  precision  recall")
figures = comparison.clusters()
columns = (figures[name] for name in ("label", "size", "best", "precision", "recall"))
for row in zip(*columns, strict=True):
    print("{:5}  {:4}  {:12}  {:9.2f}  {:6.2f}".format(*row))
