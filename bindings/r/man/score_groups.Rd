\name{score_groups}
\alias{score_groups}
\title{Score Each Group of Items}
\description{
  Compares two clusterings within each group, such as each sample or image, in one call. A row has
  the scores that \code{\link{compare}} gives for that group alone, so a label may mean different
  things in different groups.
}
\usage{
score_groups(reference, predicted, by,
             measures = c("adjusted_rand_index", "normalized_mutual_info"),
             weights = NULL, noise = NULL, drop = NULL, missing = "error",
             average = "geometric", base = exp(1), beta = 1, align = NULL,
             undefined = NaN)
}
\arguments{
  \item{reference, predicted}{A label for each item, as for \code{\link{compare}}.}
  \item{by}{The group of each item: numbers, logicals, text, a factor or dates, with no \code{NA}.
    A data frame or named list of such vectors groups by all of them.}
  \item{measures}{Names from \code{\link{measure_names}()}.}
  \item{weights, noise, drop, missing, average, base, beta, align}{As for \code{\link{compare}}.}
  \item{undefined}{The number to give for a score that comes to 0/0.}
}
\value{
  A data frame with a row for each group that occurs, sorted by group. Its columns are \code{group}
  (or those of \code{by}), the number \code{n} of items scored, and the measures.
}
\examples{
tree <- cutree(hclust(dist(mtcars)), 3)
score_groups(mtcars$cyl, tree, by = mtcars["am"], measures = c("purity", "adjusted_rand_index"))
}
