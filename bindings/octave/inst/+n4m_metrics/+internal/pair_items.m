function [reference, predicted, weights] = pair_items(reference, predicted, weights)
% Lines the arguments up, so that one position means one item: vectors by order, Maps by key.
  if ~isobject(reference) && ~isobject(predicted) && ~isobject(weights)
    require_vector(reference, 'reference');
    require_vector(predicted, 'predicted');
    require_vector(weights, 'weights');
    return
  end
  require_map(reference, 'reference');
  require_map(predicted, 'predicted');
  require_items(predicted, 'predicted', reference, 'reference');
  require_items(reference, 'reference', predicted, 'predicted');
  items = keys(reference);
  if isobject(weights) || ~isempty(weights)
    require_map(weights, 'weights');
    require_items(weights, 'weights', reference, 'reference');
    weights = values_of(weights, items, 'weights');
  end
  reference = values_of(reference, items, 'reference');
  predicted = values_of(predicted, items, 'predicted');
end

function require_map(x, name)
  if ~isa(x, 'containers.Map')
    n4m_metrics.internal.refuse(...
        'pass only vectors or only containers.Map objects: %s is of class %s', name, class(x));
  end
end

function require_items(owner, name, other, other_name)
  if strcmp(owner.KeyType, 'char') ~= strcmp(other.KeyType, 'char') || ...
     ~all(isKey(owner, keys(other)))
    n4m_metrics.internal.refuse(...
        '%s has an item that %s lacks; give both the same keys, of the same type', other_name, name);
  end
end

function vector = values_of(map, items, name)
  vector = values(map, items);
  if iscellstr(vector) && ~isempty(vector)
    return
  end
  % Joining numbers of several classes would round them to the narrowest.
  if ~isempty(vector) && ...
     ~all(cellfun('prodofsize', vector) == 1 & cellfun('isclass', vector, class(vector{1})))
    n4m_metrics.internal.refuse('%s must map each item to one value, all of one class', name);
  end
  vector = [vector{:}];
end

% The advice has each way in which an array of this shape may hold labels.
function require_vector(x, name)
  shape = size(x);
  if sum(shape > 1) <= 1
    return
  end
  ways = {};
  if ismatrix(x) && shape(2) == 2
    ways{end + 1} = 'containers.Map(x(:, 1), x(:, 2)) for ids and labels';
  elseif ismatrix(x) && shape(1) == 2
    ways{end + 1} = 'containers.Map(x(1, :), x(2, :)) for ids and labels';
  elseif ndims(x) == 3 && any(shape(3) == [3 4])
    ways{end + 1} = 'y from [~, ~, y] = unique(reshape(x, [], size(x, 3)), ''rows'') for colours';
  end
  ways{end + 1} = 'y(:) from [~, y] = max(x, [], k) if it is one-hot along dimension k';
  ways{end + 1} = 'x(:) if each element is a label, as in a label image';
  n4m_metrics.internal.refuse('%s must be a vector, but has the size %s; with x for it, pass %s', ...
                              name, mat2str(shape), strjoin(ways, ', or '));
end
