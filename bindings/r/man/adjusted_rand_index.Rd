\name{adjusted_rand_index}
\alias{adjusted_rand_index}
\alias{normalized_mutual_info}
\alias{clustering_accuracy}
\title{One Score in One Call}
\description{
  The adjusted Rand index; mutual information over the geometric mean of the entropies; and the
  share of items that the best one-to-one matching of clusters gets right.
}
\usage{
adjusted_rand_index(reference, predicted, ...)
normalized_mutual_info(reference, predicted, ...)
clustering_accuracy(reference, predicted, ...)
}
\arguments{
  \item{reference, predicted}{A label for each item, as for \code{\link{compare}}.}
  \item{\dots}{Options of \code{\link{compare}}, such as \code{noise} and \code{weights}.}
}
\value{A number, which is 1 for identical clusterings and \code{NaN} where it comes to 0/0.}
\examples{
adjusted_rand_index(iris$Species, cutree(hclust(dist(iris[1:4])), 3))
}
