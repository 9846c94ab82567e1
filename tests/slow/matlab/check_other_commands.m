function check_other_commands(awkward)
said = stimforge.run('power', {}, 'accuracy', 0.7, 'effect', -0.1, 'observers', [6 12], 'photos', 30, ...
                     'sd', {'photo=0.1', 'observer=0.05'}, 'studies', 100, 'out', ['power ' awkward]);
assert(~isempty(strfind(said, '70% in the baseline and 80%')));
results = stimforge.read_results(['power ' awkward]);
assert(isequal(results.designs.observers, [6; 12]));
assert(abs(results.assumptions.value(strcmp(results.assumptions.name, 'observer')) - 0.05) < 1e-4);
assert(~isempty(strfind(stimforge.run('recipe', 'contexts'), '[conditions]')));

% As a spreadsheet saves a table again.
text = ['name,image_id,x,kept,list' char([13 10]) '"a' newline 'b",007,,true,"1,5"' char([13 10]) 'i,8,2e3,false,2'];
stimforge.internal.write_bytes('table.csv', [uint8([239 187 191]), uint8(text)]);
expected = struct('name', {{['a' newline 'b']; 'i'}}, 'image_id', {{'007'; '8'}}, 'x', [NaN; 2000], ...
                  'kept', [true; false], 'list', {{'1,5'; '2'}});
assert(isequaln(stimforge.read_table('table.csv'), expected));
end
