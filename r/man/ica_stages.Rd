\name{ica_stages}
\alias{ica_stages}
\alias{ica_options}
\alias{ica_arrays}
\alias{ica_flags}
\title{What the Library Offers}
\description{
The stages that can be fitted, their options, the arrays that a model may have, and the flags that it
may raise. The lists come from the library itself.
}
\usage{
ica_stages()
ica_options(stages = NULL)
ica_arrays()
ica_flags()
}
\arguments{
\item{stages}{Names of stages, for only the options that they read.}
}
\details{An option whose values are \code{off} and \code{on} also takes \code{FALSE} and \code{TRUE}.}
\value{A data frame, with the names as its row names.}
\examples{
ica_stages()[c("title", "rotation", "needs_criteria")]
ica_options("infomax")[c("default", "values")]
ica_options()["ridge", "help"]
ica_arrays()["mixing", ]
rownames(ica_flags())
}
