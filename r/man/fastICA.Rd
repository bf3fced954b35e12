\name{fastICA}
\alias{fastICA}
\title{Fast ICA, as in the Package fastICA}
\description{Takes the arguments of \code{fastICA::fastICA} and returns its fields.}
\usage{
fastICA(X, n.comp, alg.typ = c("parallel", "deflation"),
        fun = c("logcosh", "exp"), alpha = 1, method = c("R", "C"),
        row.norm = FALSE, maxit = 200, tol = 1e-04, verbose = FALSE,
        w.init = NULL)
}
\arguments{
\item{X}{A matrix or a data frame of numbers, with a row for each sample.}
\item{n.comp}{The number of components.}
\item{alg.typ}{Whether to find the components together or one at a time.}
\item{fun}{The measure of non-Gaussianity.}
\item{alpha}{The scale of \code{"logcosh"}, from 1 to 2.}
\item{method}{Matters only to \code{row.norm}.}
\item{row.norm}{As in that package: standardize the columns with \code{method = "R"}, and the rows
with \code{method = "C"}. Unlike there, the columns are then centred again.}
\item{maxit}{The most iterations. If it is not given, the library's own limit holds.}
\item{tol}{The gradient at which to stop. That package bounds a change of cosines, so the same number
is stricter here.}
\item{verbose}{Whether to describe the fit in a message.}
\item{w.init}{A start, \code{n.comp} by \code{n.comp}, with a row for each component.}
}
\details{
The components are sorted by the variance that they explain, and the largest entry in each row of
\code{A} is positive. Data of lower rank than \code{n.comp} gives fewer components. That, and any other
reason to doubt the result, is a \link[=ica_conditions]{warning}.

Rows that are faults, such as fill values, are left out of the fit and named in a warning; \code{X}
and \code{S} still hold them. \code{ica_fit(X, outliers = "keep")} fits every row.
}
\value{
\item{X}{The centred data.}
\item{K}{The whitening matrix.}
\item{W}{The rotation: \code{S = X \%*\% K \%*\% W}.}
\item{A}{The mixing matrix: \code{X} is about \code{S \%*\% A}.}
\item{S}{The sources.}
}
\seealso{\code{\link{ica_fit}}, which has more options and makes neither \code{X} nor \code{S}.}
\examples{
set.seed(1)
S <- cbind(sin(1:1000 / 20), rep(1:200, 5) / 100)
result <- fastICA(S \%*\% matrix(c(0.3, 0.6, -0.5, 0.5), 2), 2)
round(cor(S, result$S), 2)
}
