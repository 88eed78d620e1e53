function test_vectors(path)
% The cases that every language passes.
  vectors = jsondecode(fileread(path));
  assert(sort(n4m_metrics.measure_names()), sort(fieldnames(vectors.cases{1}.scores)));
  for k = 1:numel(vectors.cases)
    check_case(vectors.cases{k}, vectors.tolerance);
  end
  for k = 1:numel(vectors.refused)
    given = arguments_of(vectors.refused{k});
    assert_refused(vectors.refused{k}.says, given{:});
  end
end

% Arguments whose items the example names become Maps.
function given = arguments_of(example)
  named = example.options;
  named.reference = example.reference;
  named.predicted = example.predicted;
  if isfield(example, 'items')
    for name = fieldnames(example.items)'
      named.(name{1}) = containers.Map(example.items.(name{1}), named.(name{1}));
    end
  end
  options = rmfield(named, {'reference', 'predicted'});
  options = [fieldnames(options), struct2cell(options)]';
  given = [{named.reference, named.predicted}, options(:)'];
end

function check_case(example, tolerance)
  given = arguments_of(example);
  result = n4m_metrics.compare(given{:});
  for name = fieldnames(example.scores)'
    actual = result.scores.(name{1});
    expected = example.scores.(name{1});
    assert((isempty(expected) && isnan(actual)) || any(abs(actual - expected) <= tolerance), ...
           '%s: %s is %.17g', example.name, name{1}, actual);
  end
  assert([result.n, result.n_dropped], [example.n, example.n_dropped]);
  if isfield(example, 'matching')
    assert(result.matching.reference, example.matching.reference(:));
    assert(result.matching.predicted, example.matching.predicted(:));
  end
  for name = {'adjusted_rand_index', 'normalized_mutual_info', 'clustering_accuracy'}
    assert(feval(['n4m_metrics.', name{1}], given{:}), result.scores.(name{1}));
  end
end
