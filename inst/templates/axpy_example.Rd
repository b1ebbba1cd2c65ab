\name{axpy_example}
\alias{axpy_example}
\title{Scale one vector and add another}
\usage{
axpy_example(a, x, y)
}
\arguments{
\item{a}{A number.}

\item{x, y}{Numeric vectors of one length.}
}
\value{
The numeric vector \code{a * x + y}.
}
\description{
Runs on a GPU if there is one, and on the CPU if not.
}
\examples{
axpy_example(2, 1:3, c(10, 20, 30))
}
