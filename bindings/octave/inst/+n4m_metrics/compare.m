function result = compare(reference, predicted, varargin)
%COMPARE Measure how well two labelings of the same items agree.
%   RESULT = n4m_metrics.compare(REFERENCE, PREDICTED, NAME, VALUE, ...) takes vectors of whole
%   numbers, logicals or cell arrays of strings. RESULT has the fields
%
%     scores        a struct with a field per measure; NaN where one comes to 0/0
%     matching      the columns predicted, reference and count, with a row per matched pair
%     n, n_dropped  the numbers of items scored and left out
%
%   Options:
%
%     'measures'    names from n4m_metrics.measure_names; by default all
%     'matching'    'one_to_one' (default), 'majority' or 'none'
%     'weights'     whole numbers, 0 or more: as if each row were repeated
%     'noise'       labels that mean "in no cluster": each such item is a cluster of its own.
%                   They apply to both sides; struct('predicted', -1) names one.
%     'drop'        labels whose rows are left out, in the same form
%     'average'     the mean of the entropies that divides NMI and AMI: 'geometric' (default),
%                   'arithmetic', 'min' or 'max'
%     'base'        of logarithms; by default e
%     'beta'        the weight of completeness in v_measure; by default 1

  options = read_options(varargin);
  [reference_keys, reference_names] = encode(reference, 'reference');
  [predicted_keys, predicted_names] = encode(predicted, 'predicted');
  marked = [marked_keys(options, 'reference', reference_keys, reference_names);
            marked_keys(options, 'predicted', predicted_keys, predicted_names)];
  out = n4m_metrics.internal.gateway(reference_keys, predicted_keys, options.weights, marked, ...
                                     options.measures, options.matching, options.average, ...
                                     options.base, options.beta);

  result.scores = cell2struct(num2cell(out.scores), options.measures(:), 1);
  result.matching = [];
  if ~strcmp(options.matching, 'none')
    result.matching = struct('predicted', {decode(out.predicted, predicted, predicted_names)}, ...
                             'reference', {decode(out.reference, reference, reference_names)}, ...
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
      refuse('options are pairs of a name and a value; the names are %s', ...
             strjoin(fieldnames(options)', ', '));
    end
    options.(pairs{k}) = pairs{k + 1};
  end
  if ~iscell(options.measures)
    options.measures = {options.measures};
  end
  require_vector(options.weights, 'weights');
end

% C counts numeric keys. Numbers are their own, and are read in place; text gets its place in NAMES.
function [keys, names] = encode(labels, side)
  require_vector(labels, side);
  if isnumeric(labels) || islogical(labels)
    keys = labels;
    names = [];
  elseif iscellstr(labels) && all(cellfun('size', labels, 1) <= 1)
    labels(cellfun('isempty', labels)) = {''};  % Empty text comes in several shapes.
    [names, ~, keys] = unique(labels(:));
  else
    refuse('%s must be numeric, logical or a cell array of strings', side);
  end
end

function labels = decode(keys, original, names)
  if iscell(names)
    labels = reshape(names(keys), [], 1);
  elseif isa(original, 'uint64')
    labels = typecast(keys, 'uint64');
  else
    labels = cast(keys, class(original));
  end
end

% The keys of one side's noise and of its dropped labels.
function marked = marked_keys(options, side, keys, names)
  marked = {[], []};
  roles = {'noise', 'drop'};
  for k = 1:2
    labels = labels_for_side(options.(roles{k}), roles{k}, side);
    if ischar(labels)
      labels = {labels};
    end
    if isempty(labels)
      continue
    elseif iscell(names) && iscell(labels)
      [~, marked_names] = encode(labels, roles{k});
      marked{k} = find(ismember(names, marked_names));
    elseif ~iscell(names) && can_hold(keys, labels)
      marked{k} = cast(labels, class(keys));
    else
      refuse(['%s can never match a label of %s; pass an exact value of its type, or name a ', ...
              'side, as in struct(''predicted'', -1)'], roles{k}, side);
    end
  end
end

function labels = labels_for_side(option, role, side)
  labels = option;
  if isstruct(option)
    if ~isscalar(option) || ~all(ismember(fieldnames(option), {'reference', 'predicted'}))
      refuse('%s must be one struct, with the fields reference or predicted', role);
    end
    labels = [];
    if isfield(option, side)
      labels = option.(side);
    end
  end
end

function answer = can_hold(keys, labels)
  is_exact = islogical(labels) || isinteger(labels) || ...
             (isfloat(labels) && all(abs(labels(:)) < flintmax(class(labels))));
  answer = is_exact && all(cast(labels(:), class(keys)) == labels(:));
end

function require_vector(x, name)
  if sum(size(x) > 1) > 1
    refuse('%s must be a vector; pass %s(:) to read a matrix item by item', name, name);
  end
end

function refuse(varargin)
  error('n4m_metrics:invalidInput', varargin{:});
end
