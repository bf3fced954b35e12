\name{predict.ica_model}
\alias{predict.ica_model}
\alias{ica_remove}
\alias{ica_rebuild}
\alias{ica_correlations}
\alias{ica_information_reduction}
\title{Apply a Model}
\description{
\code{predict} gives predictions, components or memberships. \code{ica_remove} subtracts some
components from rows and keeps all else. \code{ica_rebuild} makes rows from components.
\code{ica_correlations} correlates each column with each component, under the cluster's weights.
\code{ica_information_reduction} says how much less mutual information the components have than the
variables, in nats for each row; higher is better.
}
\usage{
\method{predict}{ica_model}(object, newdata = NULL, type = NULL, cluster = NULL,
        y = is.null(newdata), threads = NULL, ...)
ica_remove(object, components, newdata = NULL, cluster = NULL, y = NULL,
           threads = NULL)
ica_rebuild(object, sources, cluster = NULL, y = NULL, threads = NULL)
ica_correlations(object, newdata = NULL, cluster = NULL, y = TRUE)
ica_information_reduction(object, newdata = NULL, cluster = NULL,
                          y = is.null(newdata))
}
\arguments{
\item{object}{An \code{\link{ica_model}}.}
\item{newdata}{A data frame or a matrix; by default the rows of the fit. Columns are matched by name
if both it and the model have names, and otherwise by position.}
\item{type}{\code{"response"}: the criteria, from the variables alone; the default if the model
predicts them. \code{"sources"}: the components; the default otherwise. \code{"memberships"}: each
row's share in each cluster. \code{"cluster"}: the number of the cluster with the largest share.
\code{"log_likelihood"}: the log of each row's density, after \code{"amica"}.}
\item{cluster}{A cluster's number. Without it, the response blends all clusters by their memberships,
and sources and correlations come as a list for a clustering.}
\item{y}{The criteria; or \code{TRUE} to take them from the rows, or \code{FALSE} to do without.
Memberships use them if they are given. A model from \code{"residual_pca"} that needs them always
looks for them. The response never uses them.}
\item{threads}{The most threads to use; by default as many as there are CPUs.}
\item{components}{Numbers or names of components, or a logical value for each.}
\item{sources}{A matrix with a column for each of the cluster's components.}
\item{...}{Not used.}
}
\value{
A matrix with names, or a vector where each row or cluster has one value. A row with a missing value gives
\code{NA}. So does the correlation of a column that is constant in the cluster.
}
\examples{
set.seed(1)
hum <- sin(1:1000 / 3)
x <- cbind(left = runif(1000) + hum, right = rexp(1000) - hum, mains = hum)
fit <- ica_fit(x)
noisy <- which.max(abs(ica_correlations(fit)["mains", ]))
round(cor(ica_remove(fit, noisy)[, 1:2], hum), 2)
all.equal(ica_rebuild(fit, predict(fit)), x)
}
