\name{local_ica}
\alias{local_ica}
\title{Local ICA by Formula}
\description{
Splits the rows into fuzzy clusters, and finds independent components in each. With a response, the
clusters differ in how the response depends on the predictors, and the components are those that
predict it. Without one, the clusters lie around different lines or planes.
}
\usage{
local_ica(formula, data, clusters = 2, ..., projection = NULL,
          rotation = "fastica", weights, subset, na.action)
}
\arguments{
\item{formula}{The criteria on the left, joined by \code{cbind}, or nothing; the variables on the
right. It has an intercept and no offset.}
\item{data}{A data frame.}
\item{clusters}{A number, or \code{"choose"} for the number with the greatest evidence.}
\item{...}{The library's options by name, such as \code{components}, \code{ridge} or \code{folds}:
see \code{\link{ica_options}}. One that neither stage reads is an error.}
\item{projection}{The first \link[=ica_stages]{stage}: by default \code{"local_rpca"} with a
response, and \code{"fcv"} without. \code{"residual_pca"} gives components that are uncorrelated
with the response.}
\item{rotation}{The second stage, or \code{NULL} for none.}
\item{weights, subset, na.action}{As for \code{\link{lm}}. Add \code{frequency_weights = TRUE} if the
weights are counts.}
}
\details{
A factor or a column of text becomes a variable \code{column=level} for each level, so that every
level has a slope and none is a reference. A pair of levels gives one variable, for the second. A
factor that has \code{\link{contrasts}} of its own keeps them. There may be 256 levels at most.

\code{\link{set.seed}} decides the starts, unless the option \code{seed} is given.
}
\value{An \code{\link{ica_model}}.}
\examples{
set.seed(1)
fit <- local_ica(cbind(Ozone, Solar.R) ~ factor(Month) + Temp + Wind, airquality,
                 clusters = 2, folds = 5, na.action = na.exclude, threads = 2)
summary(fit)
predict(fit, data.frame(Month = 7, Temp = 85, Wind = 6))
}
