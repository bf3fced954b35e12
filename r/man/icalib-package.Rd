\name{icalib-package}
\alias{icalib-package}
\alias{icalib}
\alias{ica_conditions}
\title{Independent Component Analysis, Global and Local}
\description{
\code{\link{local_ica}} fits a formula, \code{\link{ica_fit}} runs any stage on a matrix or a data
frame, and \code{\link{fastICA}} stands in for the function of that name on CRAN. The C library
libica does the work. \code{vignette("icalib")} is a tour.
}
\section{Warnings}{
A fit that ran but should not be trusted gives a warning for each of its \link[=ica_flags]{flags}.
Its classes are \code{"ica_"} and the flag's name, such as \code{"ica_not_converged"}, and
\code{"ica_warning"}. Its fields \code{rows}, \code{columns}, \code{components} and
\code{clusters} say what it concerns. \code{print} and \code{summary} repeat it.
}
\section{Errors}{
The package's errors have the class \code{"ica_error"}, and one for the cause, such as
\code{"ica_error_data"}, \code{"ica_error_option"} or \code{"ica_error_io"}. An interrupt or
\code{\link{setTimeLimit}} stops a fit.
}
\examples{
x <- matrix(runif(3000), ncol = 3) \%*\% matrix(rnorm(9), 3)
tryCatch(ica_fit(x, max_iter = 1), ica_not_converged = function(w) w$components)
tryCatch(ica_fit(airquality), ica_error_data = conditionMessage)
}
