function score = clustering_accuracy(reference, predicted, varargin)
%CLUSTERING_ACCURACY The share of items that the best one-to-one matching gets right.
%   SCORE = n4m_metrics.clustering_accuracy(REFERENCE, PREDICTED, NAME, VALUE, ...)
%   takes the labels and options of n4m_metrics.compare.

  result = n4m_metrics.compare(reference, predicted, varargin{:}, ...
                               'measures', 'clustering_accuracy', 'matching', 'none');
  score = result.scores.clustering_accuracy;
end
