\name{ica_fit}
\alias{ica_fit}
\alias{ica_refit}
\title{Run Any Stages on a Matrix or a Data Frame}
\description{
\code{ica_fit} runs a projection, a rotation, or one and then the other. \code{ica_refit} runs a
model's stages on new rows, with its options, and keeps its clusters and components in their places
so that the two can be compared.
}
\usage{
ica_fit(x, stages = "fastica", y = NULL, ..., weights = NULL, base = NULL)
ica_refit(object, x, y = NULL, ..., weights = NULL)
}
\arguments{
\item{x}{A matrix or a data frame, with a row for each sample. A double matrix is read in place.
Factors and text are coded as by \code{\link{local_ica}}.}
\item{stages}{Names from \code{\link{ica_stages}}. A rotation alone begins by whitening.}
\item{y}{The criteria, for a stage that needs them. With \code{base} or \code{object}, they are by
default found in \code{x} by name.}
\item{...}{The library's options by name: see \code{\link{ica_options}}. One that none of the stages
reads is an error. So is a missing value in the data, unless \code{missing = "drop"}.}
\item{weights}{One for each row; 0 leaves the row out.}
\item{base}{A model whose components the first stage rotates.}
\item{object}{A model. If it has a formula, \code{x} is a data frame with the formula's columns. Its
\code{subset} and \code{weights} are not used again.}
}
\details{\code{\link{set.seed}} decides the starts, unless the option \code{seed} is given.}
\value{An \code{\link{ica_model}}.}
\examples{
set.seed(1)
signals <- cbind(sin(1:1000 / 20), rep(1:25, 40) / 25, rexp(1000))
x <- signals \%*\% matrix(runif(9), 3)
fit <- ica_fit(x, "infomax")
round(cor(signals, predict(fit)), 2)

later <- ica_refit(fit, x[501:1000, ])
round(cor(predict(fit), predict(later, x)), 2)

# Fuzzy c-means
means <- ica_fit(iris[1:4], "fcv", clusters = 3, components = 0, fuzzifier = 2)
table(predict(means, type = "cluster"), iris$Species)
}
