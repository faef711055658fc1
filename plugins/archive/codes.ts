/** The numeric codes that the API uses for states and categories. */

export const STATUS = {
  normal: 0,
  scrapped: 2,
  cancelled: 5,
  transferredOut: 6,
  stopped: 7,
  deleted: 8,
  returned: 9,
  lost: 10,
};
export const APPROVAL = { withdrawn: 0, pending: 1, rejected: 2, approved: 3, cancelled: 4 };
export const VEHICLE = 3;
export const CONDEMNED = -1;
