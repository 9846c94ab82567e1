// Where the answers go. If nothing is set, the browser downloads them at the end.
// JATOS and Mechanical Turk need no setting, and neither does receiver.py when it serves this page itself.
const settings = {
  // The address of receiver.py, if this page is served from elsewhere. It gets each answer as it is given.
  "receiver_url": "",
  // The id of a DataPipe experiment.
  "datapipe_id": "",
  // A script of your own. It is posted {"filename": ..., "data": ...} at the end, and must
  // answer {"saved": the file name, "bytes": the size of the file that it has stored}.
  "save_url": "",
  // Where observers go when they have finished, such as Prolific's completion address.
  "completion_url": "",
};
