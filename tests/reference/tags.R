#!/usr/bin/env Rscript
# Simulates tags.csv, and writes its results on tags and foresight to tags.json. In this folder, run:  Rscript tags.R
# Source "pine" is often a cliché, which loses votes. Foreseen endings are predictable, and lose votes too. Loose ends
# are noise. A quarter of the ballots have no guess, and a few answers on loose ends are blank.
set.seed(23)
d <- expand.grid(source = c("human", "oak", "pine"), annotator = paste0("sim", 1:10), stem_id = paste0("s", 1:24),
                 stringsAsFactors = FALSE)[3:1]
ballot <- paste(d$stem_id, d$annotator)
d <- d[ballot %in% sample(unique(ballot), 130), ]
ballot <- paste(d$stem_id, d$annotator)
per <- function(group, draw) ave(numeric(nrow(d)), group, FUN = function(x) draw(1))
ending <- paste(d$stem_id, d$source)
cliche <- rbinom(nrow(d), 1, plogis(-1.5 + 2 * (d$source == "pine") + per(ending, rnorm)))
foreseen <- rbinom(nrow(d), 1, plogis(-1 + 1.5 * (d$source == "oak") + per(ending, rnorm)))
d$predictable <- pmin(5, pmax(1, round(2.5 + foreseen + per(d$annotator, rnorm) / 2 + rnorm(nrow(d), sd = 0.7))))
appeal <- -1.3 * cliche - 1.5 * foreseen - log(-log(runif(nrow(d))))
d$most <- as.numeric(appeal == ave(appeal, ballot, FUN = max))
d$tag_cliche <- cliche
d$tag_loose_ends <- replace(rbinom(nrow(d), 1, 0.3), sample(nrow(d), 6), NA)
d$tag_foreseen <- ifelse(per(ballot, runif) < 0.25, NA, foreseen)
write.csv(d, "tags.csv", row.names = FALSE, na = "", quote = FALSE)

# The estimates and their test are those of findings.R.
commandArgs <- function(...) "tags.csv"
for (line in parse("findings.R")) if (identical(line, quote(out <- list()))) break else eval(line)

nominal_alpha <- function(column) {
  x <- d[!is.na(d[[column]]), ]
  units <- Filter(function(values) length(values) > 1, split(x[[column]], paste(x$stem_id, x$source)))
  disagreeing <- function(values) sum(outer(values, values, "!=")) / (length(values) - 1)
  1 - sum(sapply(units, disagreeing)) / disagreeing(unlist(units))
}

family <- function(keys) {
  columns <- setNames(paste0("tag_", keys), keys)
  pairs <- expand.grid(source = rivals, key = keys, stringsAsFactors = FALSE)
  gaps <- with_fdr(do.call(rbind, Map(function(s, k) tests(gap_estimate(d, s, columns[[k]])), pairs$source, pairs$key)))
  x <- whole_ballots(voted(d), complete.cases(voted(d)[columns]))
  votes <- as_terms(with_fdr(tests(choice_estimate(x, as.matrix(x[columns])))))
  each(keys, function(key) {
    ticks <- x[[columns[[key]]]]
    by_source <- each(sources, function(source) {
      own <- d[d$source == source, ]
      by_stem <- na.omit(c(tapply(own[[columns[[key]]]], own$stem_id, mean, na.rm = TRUE)))
      found <- list(share = mean(by_stem), share_ci = list(high = t.test(by_stem)$conf.int[2]))
      gap <- gaps[pairs$source == source & pairs$key == key, ]
      if (source != reference) found$gap <- c(list(difference = gap$coef), gap[c("p", "reader_p", "p_fdr", "reader_p_fdr")])
      found
    })
    list(sources = by_source, alpha = nominal_alpha(columns[[key]]), vote = votes[[columns[[key]]]],
         vote_ballots = nrow(x) / 3, most = sum(x$most * ticks), most_expected = sum(ticks) / 3)
  })
}
tags <- c(family(c("cliche", "loose_ends")), family("foreseen"))

guessed <- d[!is.na(d$tag_foreseen), ]
mixed <- whole_ballots(guessed, ave(guessed$tag_foreseen, guessed$ballot) %% 1 > 0)
sides <- aggregate(predictable ~ stem_id + annotator + ballot + tag_foreseen, mixed, mean)
sides$source <- ifelse(sides$tag_foreseen == 1, "foreseen", reference)
predictable <- tests(gap_estimate(sides, "foreseen", "predictable"))
foresight <- list(foresaw_any = mean(tapply(guessed$tag_foreseen, guessed$ballot, max)),
                  predictable = list(difference = predictable$coef, p = predictable$p, reader_p = predictable$reader_p))
writeLines(toJSON(list(tags = tags, foresight = foresight), auto_unbox = TRUE, digits = I(10), pretty = 1), "tags.json")
