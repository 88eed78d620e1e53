function score = adjusted_rand_index(reference, predicted, varargin)
%ADJUSTED_RAND_INDEX Agreement on pairs of items, adjusted for chance.
%   SCORE = n4m_metrics.adjusted_rand_index(REFERENCE, PREDICTED, NAME, VALUE, ...)
%   takes the labels and options of n4m_metrics.compare.

  result = n4m_metrics.compare(reference, predicted, varargin{:}, ...
                               'measures', 'adjusted_rand_index', 'matching', 'none');
  score = result.scores.adjusted_rand_index;
end
