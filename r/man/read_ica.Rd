\name{read_ica}
\alias{read_ica}
\alias{write_ica}
\alias{ica_from_matrices}
\title{Models from and for Other Programs}
\description{
\code{read_ica} and \code{write_ica} use the model files of libica, its Python package and its
command \command{ica}. \code{ica_from_matrices} makes a model of a decomposition from elsewhere.
}
\usage{
read_ica(file)
write_ica(object, file)
ica_from_matrices(unmixing, center = NULL, mixing = NULL)
}
\arguments{
\item{file}{A file's name. It is replaced atomically.}
\item{object}{An \code{\link{ica_model}}.}
\item{unmixing}{Components by variables: the sources are \code{unmixing \%*\% (row - center)}. Its
column names become the variables' names.}
\item{center}{One value for each variable; by default zeros.}
\item{mixing}{Variables by components; by default the pseudo-inverse.}
}
\details{
A file keeps the names of the columns and the levels of the factors. It holds no rows and no code, and
so no formula: after loading, a term such as \code{log(price)} or an interaction needs a column of that
name. \code{\link{saveRDS}} keeps everything.
}
\value{A model; \code{write_ica} gives it invisibly.}
\examples{
file <- tempfile(fileext = ".ica")
write_ica(local_ica(Petal.Length ~ Sepal.Length + Species, iris), file)
predict(read_ica(file), iris[c(1, 150), ])
unlink(file)

pca <- prcomp(iris[1:4])
head(predict(ica_from_matrices(t(pca$rotation), pca$center), iris))
}
