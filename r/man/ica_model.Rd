\name{ica_model}
\alias{ica_model}
\alias{ica_get}
\alias{coef.ica_model}
\alias{fitted.ica_model}
\alias{residuals.ica_model}
\alias{nobs.ica_model}
\alias{sigma.ica_model}
\alias{model.matrix.ica_model}
\alias{weights.ica_model}
\alias{formula.ica_model}
\alias{terms.ica_model}
\alias{print.ica_model}
\alias{summary.ica_model}
\alias{print.summary.ica_model}
\alias{plot.ica_model}
\title{Inspect a Model}
\description{
A model is plain R data, so it survives \code{\link{saveRDS}} and passes to and from forked
workers. Like a fit of \code{\link{lm}}, it holds the rows that it was fitted to;
\code{\link{write_ica}} saves it without them.
}
\usage{
ica_get(object, name, cluster = NULL)
\method{coef}{ica_model}(object, cluster = NULL, ...)
\method{fitted}{ica_model}(object, ...)
\method{residuals}{ica_model}(object, ...)
\method{nobs}{ica_model}(object, ...)
\method{sigma}{ica_model}(object, cluster = NULL, ...)
\method{summary}{ica_model}(object, ...)
\method{print}{summary.ica_model}(x, digits = max(3, getOption("digits") - 3), ...)
\method{plot}{ica_model}(x, type = NULL, cluster = NULL, ...)
}
\arguments{
\item{object, x}{A model; for \code{print}, its summary.}
\item{name}{One of \code{\link{ica_arrays}}.}
\item{cluster}{A cluster's number, from 1. Without it, a clustering gives a list of every cluster's
result, even if it has only one.}
\item{digits}{Significant digits of the coefficients and the noise.}
\item{type}{\code{"components"}, the default: each component's correlations with the columns, or its
mixing if the model has no rows. \code{"profile"}: what sets each cluster apart. \code{"sources"}:
the components, row by row. \code{"fitted"}: observed values against fitted ones.}
\item{...}{For \code{plot}, graphical parameters of each panel.}
}
\value{
\code{ica_get} gives an array with its names, or \code{NULL} if the model lacks it. The values are the
library's own, so row numbers in them count from 0.

\code{coef} gives the intercept and the slopes, in the columns' own units, of a model that predicts
its criteria linearly. Of any other it gives the weights that make the components from the centred
variables.

\code{fitted} gives the predictions from the variables alone. If the model predicts nothing, it gives
the variables as rebuilt from the components of each row's cluster. \code{residuals} gives what is
left. With one criterion, these and the coefficients are vectors. \code{sigma} gives each regression's
root mean square error on its own rows, with no correction for degrees of freedom.

\code{model.matrix} gives the variables as they were coded, with no column for the intercept, and
\code{weights} the rows' weights. After \code{\link{local_ica}}, \code{formula}, \code{terms},
\code{model.frame} and \code{update} work as for \code{\link{lm}}.

\code{summary} gives a list. \code{r2} has R squared in sample and, with the option \code{folds},
held out. \code{candidates} has the numbers of clusters that were tried, \code{shares} the clusters'
sizes, and \code{flags} the warnings. Each of its \code{clusters} has a \code{profile},
\code{coefficients}, \code{noise}, \code{components} and \code{correlations}, where they apply.

A model's own fields \code{stages}, \code{variables}, \code{criteria}, \code{clusters},
\code{components} and \code{settings} say what it is and how it was made.
}
\seealso{\code{\link{predict.ica_model}}}
\examples{
set.seed(1)
fit <- local_ica(cbind(Petal.Length, Petal.Width) ~ Sepal.Length + Sepal.Width, iris)
coef(fit)
ica_get(fit, "noise", cluster = 1)
head(residuals(fit))
plot(fit, "profile")
}
