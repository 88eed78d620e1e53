\name{compare}
\alias{compare}
\alias{measure_names}
\title{Compare Two Clusterings}
\description{
  Counts two labelings of the same items once, and gives any measures of their agreement and the
  matching of their clusters. \code{measure_names()} lists the measures.
}
\usage{
compare(reference, predicted, measures = measure_names(), matching = "one_to_one",
        weights = NULL, noise = NULL, drop = NULL, missing = "error",
        average = "geometric", base = exp(1), beta = 1, align = NULL)

measure_names()
}
\arguments{
  \item{reference, predicted}{A label for each item: integer, double, \code{integer64}, logical,
    factor or character. Doubles must be whole and below \eqn{2^{53}}{2^53} in size. Unused factor
    levels are not clusters. A matrix or data frame of one column is read as that column.}
  \item{measures}{The names of the measures to compute.}
  \item{matching}{\code{"one_to_one"} for the most shared items in total, \code{"majority"} to give
    each predicted cluster its largest overlap, or \code{"none"}.}
  \item{weights}{Whole numbers, 0 or more: as if each row were repeated.}
  \item{noise}{Labels that mean \dQuote{in no cluster}: each such item counts as a cluster of its
    own. A vector applies to both sides; \code{list(reference = , predicted = )} gives each side its
    own. A factor takes text, such as \code{"-1"}. A label is refused if a side holds it only as
    another type, or if no side that it applies to has its type.}
  \item{drop}{Labels whose rows are left out, in the same form.}
  \item{missing}{What \code{NA} and \code{NaN} labels are: \code{"error"}, \code{"drop"} or
    \code{"noise"}. With \code{align = "names"}, it also covers items that a labeling lacks.}
  \item{average}{The mean of the two entropies that divides normalized and adjusted mutual
    information: \code{"geometric"}, \code{"arithmetic"}, \code{"min"} or \code{"max"}.}
  \item{base}{The base of logarithms.}
  \item{beta}{The weight of completeness in \code{v_measure}.}
  \item{align}{How to pair arguments whose names, row names or times differ, which is otherwise an
    error: \code{"names"} or \code{"position"}. With \code{"names"}, every argument must name each of
    its items once.}
}
\value{
  \code{compare} returns a list, or signals an error of class \code{n4mmetrics_error}.
  \item{scores}{A named numeric vector. A score that comes to 0/0 is \code{NaN}.}
  \item{matching}{A data frame with the labels \code{predicted} and \code{reference} of each matched
    pair and the \code{count} of their shared items. It holds no noise.}
  \item{n, n_dropped}{The numbers of items scored and left out.}
}
\seealso{\code{\link{adjusted_rand_index}}, \code{\link{score_groups}}}
\examples{
result <- compare(c("A", "A", "A", "B", "B", "B"), c(1, 1, 2, 2, 2, -1),
                  noise = list(predicted = -1))
result$scores[c("purity", "v_measure")]
result$matching
}
