function score = normalized_mutual_info(reference, predicted, varargin)
%NORMALIZED_MUTUAL_INFO Mutual information over the geometric mean of the entropies.
%   SCORE = n4m_metrics.normalized_mutual_info(REFERENCE, PREDICTED, NAME, VALUE, ...)
%   takes the labels and options of n4m_metrics.compare.

  result = n4m_metrics.compare(reference, predicted, varargin{:}, ...
                               'measures', 'normalized_mutual_info', 'matching', 'none');
  score = result.scores.normalized_mutual_info;
end
