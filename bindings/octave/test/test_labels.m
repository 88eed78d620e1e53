function test_labels()
% Octave's own kinds of label are read rightly or refused.
  compare = @n4m_metrics.compare;
  groups = [1 1 1 2 2 2];
  other = [1 1 2 2 2 3];
  expected = compare(groups, other);
  kinds = {[-7; 2^40], single([-7; 4]), [false; true], {''; 'b'}};
  for type = {'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'}
    kinds(end + (1:2)) = {intmax(type{1}) - [1; 0], [intmin(type{1}); 1]};
  end
  for k = 1:numel(kinds)
    labels = kinds{k};
    result = compare(labels(groups), other);
    assert(result.scores, expected.scores);
    assert(result.matching.reference, labels);
    assert(class(result.matching.reference), class(labels));
    result = compare(labels(groups), other, 'drop', struct('reference', labels(1)));
    assert(result.n_dropped, 3);
  end

  assert(compare(groups, other, 'matching', 'majority').matching.reference, [1; 2; 2]);
  assert(compare(groups, other, 'drop', struct('predicted', [1 3])).n_dropped, 3);
  assert(n4m_metrics.adjusted_rand_index({'', char(zeros(1, 0)), 'a', 'a'}, [1 1 2 2]), 1);
  assert(compare({'a', 'a ', 'a '}, {'x', 'y', 'z'}, 'drop', 'a ').n_dropped, 2);
  assert(compare(uint8([0 1 2]), [5 -1 6], 'drop', [-1 2]).n_dropped, 2);
  assert(compare({'', 'a'}, [1 2], 'drop', {''}).n_dropped, 1);
  assert(n4m_metrics.clustering_accuracy(1:4, 4:-1:1), 1);
  assert(n4m_metrics.adjusted_rand_index([], {}), NaN);

  assert_refused('NaN', [1 NaN], [1 2]);
  assert_refused('rounded', [1 2^53], [1 2]);
  assert_refused('rounded', [1 2], single([1 2^24]));
  assert_refused('real', [1 2i], [1 2]);
  assert_refused('sparse', sparse([1 2]), [1 2]);
  assert_refused('must be a vector', eye(2), 1:4);
  assert_refused('cell array of strings', 'ab', [1 2]);
  assert_refused('cell array of strings', {1, '1'}, [1 2]);
  assert_refused('never match', uint8([0 1]), uint8([1 2]), 'noise', -1);
  assert_refused('another type', [true false], {'a', 'b'}, 'drop', 'true');
  assert_refused('numeric, logical', struct('p', 1), struct('p', 1));
  assert_refused('never match', int64([0 1]), int64([0 1]), 'drop', 2^53);
  assert_refused('never match', [0 1], [0 1], 'drop', NaN);
  assert_refused('whole numbers', [0 1], [0 1], 'drop', 0.5);
  assert_refused('real', [0 1], [0 1], 'weights', 'ab');
  assert_refused('purity', [0 1], [0 1], 'measures', 'purty');
  assert_refused('must be text', [0 1], [0 1], 'measures', 3);
  assert_refused('one number', [0 1], [0 1], 'base', '2');
  assert_refused('the names are', [0 1], [0 1], 'noize', 0);
  assert_refused('the names are', [0 1], [0 1], 'noise');
end
