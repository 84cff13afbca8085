#!/usr/bin/env Rscript
# The expected statistics for a clean ratings table, as JSON. docs/reference/statistics.md defines each key.
#   oracle.R RATINGS.csv > EXPECTED.json
# Needs Debian's r-cran-survival, r-cran-lme4, r-cran-multilevel and r-cran-jsonlite.
suppressMessages({ library(survival); library(lme4); library(multilevel); library(jsonlite) })

d <- read.csv(commandArgs(TRUE)[1], colClasses = c(stem_id = "character", source = "character", annotator = "character"))
criteria <- setdiff(names(d), c("stem_id", "source", "annotator", "most", "least"))
d$ending <- paste(d$stem_id, d$source); d$ballot <- paste(d$stem_id, d$annotator)
sources <- sort(unique(d$source), method = "radix")
reference <- c(sources[tolower(sources) == "human"], sources)[1]
each <- function(keys, f) sapply(keys, f, simplify = FALSE)
whole_ballots <- function(x, ok) x[ave(ok, x$ballot, FUN = all), ]

alpha <- function(value, unit, level) {
  counts <- unclass(table(unit, value)); weighted <- counts / (rowSums(counts) - 1)
  coincidence <- crossprod(weighted, counts) - diag(colSums(weighted), ncol(counts)); n <- colSums(counts)
  place <- if (level == "ordinal") cumsum(n) - n / 2 else as.numeric(colnames(counts))
  distance <- outer(place, place, "-")^2
  1 - (sum(n) - 1) * sum(coincidence * distance) / sum(outer(n, n) * distance)
}

agreement <- function(criterion) {
  x <- d[!is.na(d[[criterion]]), ]; x <- x[ave(x[[criterion]], x$ending, FUN = length) > 1, ]; v <- x[[criterion]]
  sizes <- table(x$ending); n <- length(sizes); total <- length(v); unit_mean <- ave(v, x$ending)
  between <- sum((unit_mean - mean(v))^2) / (n - 1); within <- sum((v - unit_mean)^2) / (total - n)
  n0 <- (total - sum(sizes^2) / total) / (n - 1)
  out <- list(adi = mean(ad.m(v, x$ending)$AD.M), adi_median = mean(ad.m(v, x$ending, type = "median")$AD.M),
              alpha_ordinal = alpha(v, x$ending, "ordinal"), alpha_interval = alpha(v, x$ending, "interval"),
              icc1 = (between - within) / (between + (n0 - 1) * within), icc2 = NA, icc2k = NA)
  k <- length(unique(x$annotator))
  if (total == n * k) {
    judge_mean <- ave(v, x$annotator); judges <- sum((judge_mean - mean(v))^2) / (k - 1)
    error <- sum((v - unit_mean - judge_mean + mean(v))^2) / ((n - 1) * (k - 1))
    out$icc2 <- (between - error) / (between + (k - 1) * error + k * (judges - error) / n)
    out$icc2k <- (between - error) / (between + (judges - error) / n)
  }
  out
}

spearman <- function(source) {
  means <- function(s) aggregate(d[d$source == s, criteria], list(stem_id = d$stem_id[d$source == s]), mean, na.rm = TRUE)
  both <- merge(means(reference), means(source), by = "stem_id")
  rho <- function(keys) cor(round(unlist(both[paste0(keys, ".x")]), 10), round(unlist(both[paste0(keys, ".y")]), 10),
                            method = "spearman", use = "complete.obs")
  c(list(overall = rho(criteria)), each(criteria, rho))
}

kendall <- function(x) {
  x$score <- x$most - x$least
  x <- x[ave(seq_len(nrow(x)), x$ending, FUN = length) > 1, ]
  test <- function(part) { m <- tapply(part$score, list(part$annotator, part$ending), sum); f <- friedman.test(m)
    c(chi2 = unname(f$statistic), df = unname(f$parameter), w = unname(f$statistic) / (nrow(m) * (ncol(m) - 1))) }
  stems <- sapply(split(x, x$stem_id), test)
  r <- c(chi2 = sum(stems["chi2", ]), df = sum(stems["df", ]), w = mean(stems["w", ]))
  if (nrow(x) == length(unique(x$annotator)) * length(unique(x$ending)) && length(unique(table(x$ballot))) == 1) {
    pooled <- test(x); stopifnot(abs(pooled["w"] - r["w"]) < 1e-12); r <- pooled
  }
  c(as.list(r), p = unname(pchisq(r["chi2"], r["df"], lower.tail = FALSE)))
}

votes <- function(source) {
  out <- list()
  for (kind in c("most", "least")) {
    x <- whole_ballots(d, !is.na(d[[kind]])); x$chance <- 1 / ave(x[[kind]], x$ballot, FUN = length); x <- x[x$source == source, ]
    seen <- sum(x[[kind]]); expected <- sum(x$chance); shown <- nrow(x)
    out[paste0(kind, c("", "_ratio", "_odds_ratio"))] <- list(seen, seen / expected, (seen / (shown - seen)) / (expected / (shown - expected)))
  }
  out
}

# `scores` has one row per stem: the gradient of that stem's log-likelihood.
terms <- function(beta, covariance, scores, keys = names(beta)) {
  stems <- nrow(scores); se <- sqrt(diag(covariance))
  cluster <- sqrt(diag(covariance %*% crossprod(scores) %*% covariance) * stems / (stems - 1))
  names(se) <- names(cluster) <- names(beta)
  each(keys, function(k) { b <- beta[[k]]; used <- max(se[[k]], cluster[[k]]); half <- qt(0.975, stems - 1) * used
    list(coef = b, odds_ratio = exp(b), se = se[[k]], p_model = 2 * pnorm(-abs(b / se[[k]])), cluster_se = cluster[[k]],
         ci_low = exp(b - half), ci_high = exp(b + half), p = 2 * pt(-abs(b / used), stems - 1)) })
}

stem_logliks <- function(beta, parts) sapply(parts, function(part) {
  eta <- drop(part$X %*% beta); m <- sum(part$y); sums <- c(0, rep(-1e300, m))
  for (e in eta) { a <- sums[-1]; b <- sums[-(m + 1)] + e; sums[-1] <- pmax(a, b) + log1p(exp(-abs(a - b))) }
  sum(eta[part$y == 1]) - sums[m + 1]
})
slopes <- function(f, at, h) sapply(seq_along(at), function(j) { step <- h * (seq_along(at) == j)
  (8 * (f(at + step) - f(at - step)) - f(at + 2 * step) + f(at - 2 * step)) / (12 * h) })
formula_with <- function(extra, outcome = "most") reformulate(c(criteria, extra), outcome)

stem_model <- function(x) {
  parts <- lapply(split(x, x$stem_id), function(s) list(X = scale(as.matrix(s[criteria]), scale = FALSE), y = s$most))
  scores <- function(beta) slopes(function(b) stem_logliks(b, parts), beta, 1e-3)
  if (max(table(x$stem_id)) <= 400) {
    fit <- clogit(formula_with("strata(stem_id)"), x, method = "exact", eps = 1e-11); beta <- coef(fit); covariance <- vcov(fit)
    stopifnot(abs(sum(stem_logliks(beta, parts)) - fit$loglik[2]) < 1e-7)
  } else {  # clogit overflows on strata this large: Newton steps on the same likelihood, in logs
    start <- glm(formula_with("stem_id"), binomial, x); beta <- coef(start)[criteria]
    for (step in 1:4) beta <- beta + drop(vcov(start)[criteria, criteria] %*% colSums(scores(beta)))
    covariance <- solve(-slopes(function(b) colSums(scores(b)), beta, 1e-3))
  }
  loglik <- sum(stem_logliks(beta, parts)); null <- sum(stem_logliks(0 * beta, parts))
  x$risk <- round(drop(as.matrix(x[criteria]) %*% beta), 10); ranking <- concordance(most ~ risk + strata(stem_id), x)
  list(terms = terms(beta, covariance, scores(beta)), loglik = loglik, loglik_null = null, lr_chi2 = 2 * (loglik - null),
       aic = 2 * length(beta) - 2 * loglik, c_index = unname(ranking$concordance), c_index_se = sqrt(unname(ranking$var)))
}

choice_model <- function(x) {
  x$time <- 1
  fit <- coxph(formula_with("strata(ballot)", quote(Surv(time, most))), x, method = "breslow", eps = 1e-11, model = TRUE)
  list(terms = terms(coef(fit), vcov(fit), rowsum(residuals(fit, "score"), x$stem_id)), loglik = fit$loglik[2])
}

best_worst_model <- function(x) {
  rest <- x[x$most == 0, ]; rest[criteria] <- -rest[criteria]; rest$most <- rest$least; rest$ballot <- paste(rest$ballot, "least")
  choice_model(rbind(x, rest))
}

source_model <- function(x) {
  x$source <- relevel(factor(x$source), reference); x$chance <- -log(ave(x$most, x$ballot, FUN = length) - 1)
  fit <- glm(most ~ source + offset(chance), binomial, x, epsilon = 1e-14)
  beta <- setNames(coef(fit), c("(intercept)", levels(x$source)[-1]))
  list(reference = reference, terms = terms(beta, vcov(fit), rowsum(model.matrix(fit) * (x$most - fitted(fit)), x$stem_id), names(beta)[-1]))
}

mixed_model <- function(x) {
  fit <- suppressMessages(glmer(formula_with("(1 | annotator)"), x, binomial, control = glmerControl("bobyqa", tolPwrss = 1e-11)))
  list(terms = each(criteria, function(k) list(coef = fixef(fit)[[k]], se = sqrt(vcov(fit)[k, k]))),
       annotator_sd = unname(attr(VarCorr(fit)$annotator, "stddev")), aic = AIC(fit))
}

out <- list(counts = list(stems = length(unique(d$stem_id)), endings = length(unique(d$ending)),
                          annotators = length(unique(d$annotator)), rows = nrow(d)),
            agreement = each(criteria, agreement), spearman = each(setdiff(sources, reference), spearman))
if (!is.null(d$most)) {
  voted <- whole_ballots(d, !is.na(d$most)); rated <- whole_ballots(voted, complete.cases(voted[criteria]))
  out <- c(out, list(kendall_w = kendall(whole_ballots(voted, !is.na(voted$least))), votes = each(sources, votes),
                     source_model = source_model(voted),
                     stem_model = c(stem_model(rated), ballots = length(unique(rated$ballot))), ballot_model = choice_model(rated),
                     best_worst_model = best_worst_model(whole_ballots(rated, !is.na(rated$least))), mixed_model = mixed_model(rated)))
}
cat(toJSON(out, auto_unbox = TRUE, digits = I(10), na = "null", pretty = 1), "\n")
