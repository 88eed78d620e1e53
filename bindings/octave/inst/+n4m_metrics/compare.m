function result = compare(reference, predicted, varargin)
%COMPARE Measure how well two labelings of the same items agree.
%   RESULT = n4m_metrics.compare(REFERENCE, PREDICTED, NAME, VALUE, ...) takes vectors of whole
%   numbers, logicals or cell arrays of strings, or two containers.Map objects from item to label,
%   which are paired by key. RESULT has the fields
%
%     scores        a struct with a field per measure; NaN where one comes to 0/0
%     matching      the columns predicted, reference and count, with a row per matched pair
%     n, n_dropped  the numbers of items scored and left out
%
%   Options:
%
%     'measures'    names from n4m_metrics.measure_names; by default all
%     'matching'    'one_to_one' (default), 'majority' or 'none'
%     'weights'     whole numbers, 0 or more: as if each row were repeated. Beside Maps, a Map
%     'noise'       labels that mean "in no cluster": each such item is a cluster of its own.
%                   They apply to both sides; struct('predicted', -1) names one.
%     'drop'        labels whose rows are left out, in the same form
%     'average'     the mean of the entropies that divides NMI and AMI: 'geometric' (default),
%                   'arithmetic', 'min' or 'max'
%     'base'        of logarithms; by default e
%     'beta'        the weight of completeness in v_measure; by default 1

  options = read_options(varargin);
  [reference, predicted, weights] = ...
      n4m_metrics.internal.pair_items(reference, predicted, options.weights);
  sides = [n4m_metrics.internal.encode(reference, 'reference'), ...
           n4m_metrics.internal.encode(predicted, 'predicted')];
  marked = cell(2, 2);
  if ~isempty(options.noise)
    marked(:, 1) = n4m_metrics.internal.marked_keys(options.noise, 'noise', sides);
  end
  if ~isempty(options.drop)
    marked(:, 2) = n4m_metrics.internal.marked_keys(options.drop, 'drop', sides);
  end
  out = n4m_metrics.internal.gateway(sides.keys, weights, marked, options.measures, ...
                                     options.matching, options.average, options.base, options.beta);

  result.scores = cell2struct(num2cell(out.scores), options.measures(:), 1);
  result.matching = [];
  if ~strcmp(options.matching, 'none')
    result.matching = struct('predicted', {decode(out.predicted, sides(2))}, ...
                             'reference', {decode(out.reference, sides(1))}, ...
                             'count', double(out.count));
  end
  result.n = out.n;
  result.n_dropped = out.n_dropped;
end

function options = read_options(pairs)
  options = struct('measures', {n4m_metrics.measure_names()}, 'matching', 'one_to_one', ...
                   'weights', [], 'noise', [], 'drop', [], 'average', 'geometric', ...
                   'base', exp(1), 'beta', 1);
  for k = 1:2:numel(pairs)
    if k == numel(pairs) || ~ischar(pairs{k}) || ~isfield(options, pairs{k})
      n4m_metrics.internal.refuse('options are pairs of a name and a value; the names are %s', ...
                                  strjoin(fieldnames(options)', ', '));
    end
    options.(pairs{k}) = pairs{k + 1};
  end
  if ~iscell(options.measures)
    options.measures = {options.measures};
  end
end

function labels = decode(keys, side)
  if iscell(side.names)
    labels = reshape(side.names(keys), [], 1);
  elseif isa(side.keys, 'uint64')
    labels = typecast(keys, 'uint64');
  else
    labels = cast(keys, class(side.keys));
  end
end
